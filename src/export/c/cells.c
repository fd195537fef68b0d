/* A cell without the spaces round it. None of this depends on the locale. */
struct seedscan_text { const char *at, *end; };

static inline int seedscan_is_digit(struct seedscan_text text) {
    return text.at < text.end && *text.at >= '0' && *text.at <= '9';
}

/* Passes over `word`, if it comes next. */
static inline int seedscan_take(struct seedscan_text *text, const char *word) {
    const size_t length = strlen(word);
    if (length == 0 || (size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0) return 0;
    text->at += length;
    return 1;
}

static inline struct seedscan_text seedscan_trimmed(const char *cell) {
    struct seedscan_text text;
    text.at = cell == NULL ? "" : cell;
    text.end = text.at + strlen(text.at);
    while (text.at < text.end && strchr(" \t\r\n", *text.at) != NULL) text.at++;
    while (text.at < text.end && strchr(" \t\r\n", text.end[-1]) != NULL) text.end--;
    return text;
}

/* The place of `text` in a list, or else that of the list's end. */
static inline long seedscan_find(const char *const *list, struct seedscan_text text) {
    const size_t length = (size_t)(text.end - text.at);
    long place = 0;
    while (list[place] != NULL && (strncmp(list[place], text.at, length) != 0 || list[place][length] != '\0')) place++;
    return place;
}

/* Digits with a `mark` and an exponent. With no `mark`, a point or a comma is one; with one, the other and spaces
 * separate thousands. Counts the digits that matter. */
static inline double seedscan_digits(struct seedscan_text *text, char mark, int *digits) {
    double value = 0.0;
    int seen = 0, places = 0, is_fraction = 0, exponent = 0, sign = 1;
    for (*digits = 0; text->at < text->end; text->at++) {
        const char letter = *text->at, next = text->at[1];
        if (seedscan_is_digit(*text)) {
            value = 10.0 * value + (letter - '0');
            seen = 1, places += is_fraction, *digits += value != 0.0;
        } else if (!is_fraction && (mark ? letter == mark : letter == '.' || letter == ',')) {
            is_fraction = 1;
        } else if (!mark || !seen || is_fraction || strchr("., '", letter) == NULL || next < '0' || next > '9') {
            break;
        }
    }
    if (seen && (seedscan_take(text, "e") || seedscan_take(text, "E"))) {
        if (!seedscan_take(text, "+") && seedscan_take(text, "-")) sign = -1;
        for (seen = 0; seedscan_is_digit(*text) && exponent < 1000; seen = 1) exponent = 10 * exponent + (*text->at++ - '0');
    }
    exponent = sign * exponent - places;
    return !seen ? NAN : exponent < 0 ? value / pow(10.0, -exponent) : value * pow(10.0, exponent);
}

/* A number, with any sign, brackets and `unit` round it; NaN for anything else. */
static inline double seedscan_number(struct seedscan_text text, const char *unit, char mark, int *digits) {
    double value = NAN, factor = 1.0;
    int numbers = 0, signs = 0;
    while (text.at < text.end) {
        if (seedscan_take(&text, unit)) {
            factor *= strcmp(unit, "%") == 0 ? 0.01 : 1.0;
        } else if (seedscan_take(&text, "-") || seedscan_take(&text, "\342\210\222") || (*unit && seedscan_take(&text, "("))) {
            factor = -factor, signs += 1 + (numbers && !*unit);
        } else if (!numbers && seedscan_take(&text, "+")) {
            signs++;
        } else if (!*unit || !(seedscan_take(&text, " ") || seedscan_take(&text, "\302\240") || seedscan_take(&text, ")"))) {
            if (numbers++) return NAN;
            value = seedscan_digits(&text, mark, digits);
        }
    }
    return signs > 1 ? NAN : factor * value;
}

static inline int seedscan_is_missing(struct seedscan_text text) {
    int digits;
    const double number = seedscan_number(text, "", 0, &digits);
    for (long word = 0; !isnan(number) && seedscan_missing[word] != NULL; word++) {
        if (seedscan_number(seedscan_trimmed(seedscan_missing[word]), "", 0, &digits) == number) return 1;
    }
    return seedscan_missing[seedscan_find(seedscan_missing, text)] != NULL;
}

static inline int seedscan_has_same_letters(struct seedscan_text text, const char *word) {
    for (; text.at < text.end && *word != '\0'; text.at++, word++) {
        const char small = (char)(*word | 0x20);
        if (*text.at != *word && (small < 'a' || small > 'z' || (*text.at | 0x20) != small)) return 0;
    }
    return text.at == text.end && *word == '\0';
}

/* What a category stands for, if it is a number that a spreadsheet keeps whole, or a word for true or false. */
static inline double seedscan_meaning(struct seedscan_text text) {
    static const char *const truths[] = {
        "false", "true", "falsch", "wahr", "faux", "vrai", "falso", "verdadero", "onwaar", "waar",
    };
    int digits = 0;
    const double number = seedscan_number(text, "", 0, &digits);
    for (int word = 0; isnan(number) && word < 10; word++) {
        if (seedscan_has_same_letters(text, truths[word])) return word % 2;
    }
    return digits <= 15 ? number : NAN;
}

SEEDSCAN_API float seedscan_category(int input, const char *cell) {
    const struct seedscan_text text = seedscan_trimmed(cell);
    const struct seedscan_column *column;
    long code, spelling, alike = 0, only = 0;
    double meaning;
    if (input < 0 || input >= SEEDSCAN_INPUTS || seedscan_columns[input].categories == NULL) return NAN;
    column = &seedscan_columns[input];
    code = seedscan_find(column->categories, text);
    if (column->categories[code] != NULL) return (float)code;
    spelling = seedscan_find(column->spellings, text);
    if (column->spellings[spelling] != NULL) return column->codes[spelling];
    if (seedscan_is_missing(text)) return NAN;
    meaning = seedscan_meaning(text);
    for (code = 0; SEEDSCAN_JOINS_SPELLINGS && column->categories[code] != NULL; code++) {
        const char *category = column->categories[code];
        if (isnan(meaning) ? seedscan_has_same_letters(text, category) : seedscan_meaning(seedscan_trimmed(category)) == meaning) {
            alike++, only = code;
        }
    }
    return alike == 1 ? (float)only : column->codes[spelling];
}

/* Up to `most` digits; -1 if there is none. */
static inline long seedscan_whole(struct seedscan_text *text, int most) {
    long value = seedscan_is_digit(*text) ? 0 : -1;
    while (most-- > 0 && seedscan_is_digit(*text)) value = 10 * value + (*text->at++ - '0');
    return value;
}

/* The days since 1970 of 2024-03-01, or of 1/3/24 in the given order; NaN for anything else. */
static inline double seedscan_days(struct seedscan_text *text, int order) {
    const char *start = text->at;
    long parts[3], year, month, day, length;
    for (int part = 0; part < 3; part++) {
        if (part == 1 && text->at - start == 4) order = 3;
        if (part == 1 && order != 3 && *text->at == '.') order = 1;
        if (part > 0 && !seedscan_take(text, "-") && !seedscan_take(text, "/") && !seedscan_take(text, ".")) return NAN;
        if ((parts[part] = seedscan_whole(text, 4)) < 0) return NAN;
    }
    if (order == 0 && parts[0] <= 12 && parts[1] <= 12 && parts[0] != parts[1]) return NAN;
    if (order == 0) order = parts[0] > 12 ? 1 : 2;
    year = parts[order == 3 ? 0 : 2], month = parts[order == 2 ? 0 : 1], day = parts[order - 1];
    year += year < 69 ? 2000 : year < 100 ? 1900 : 0;
    length = month == 2 ? 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) : 30 + (month + month / 8) % 2;
    if (month < 1 || month > 12 || day < 1 || day > length) return NAN;
    /* Years start in March here, so that a leap day ends one. */
    year -= month < 3, month = (month + 9) % 12;
    return (double)(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719469);
}

/* The seconds since 1970 of a day with any time and zone, or of a time alone. */
static inline double seedscan_seconds(struct seedscan_text text, int order) {
    const int is_time = text.end - text.at > 2 && (text.at[1] == ':' || text.at[2] == ':');
    const double days = is_time ? 0.0 : seedscan_days(&text, order);
    long hours, minutes, seconds = 0, sign;
    if (text.at == text.end) return 86400.0 * days;
    if (!is_time && !seedscan_take(&text, "T") && !seedscan_take(&text, " ")) return NAN;
    hours = seedscan_whole(&text, 2);
    minutes = seedscan_take(&text, ":") ? seedscan_whole(&text, 2) : -1;
    if (seedscan_take(&text, ":")) seconds = seedscan_whole(&text, 2);
    if (seedscan_take(&text, ".")) while (seedscan_is_digit(text)) text.at++;
    if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return NAN;
    seedscan_take(&text, " ");
    if (seedscan_take(&text, "AM") || seedscan_take(&text, "am")) hours %= 12;
    if (seedscan_take(&text, "PM") || seedscan_take(&text, "pm")) hours = hours % 12 + 12;
    if (!seedscan_take(&text, "Z")) seedscan_take(&text, "UTC");
    if ((sign = seedscan_take(&text, "+") - seedscan_take(&text, "-")) != 0) {
        if (!seedscan_is_digit(text)) return NAN;
        hours -= sign * seedscan_whole(&text, 2);
        seedscan_take(&text, ":");
        if (seedscan_is_digit(text)) minutes -= sign * seedscan_whole(&text, 2);
    }
    return text.at == text.end ? 86400.0 * days + (double)((hours * 60 + minutes) * 60 + seconds) : NAN;
}

SEEDSCAN_API float seedscan_time(int input, long long seconds) {
    if (input < 0 || input >= SEEDSCAN_INPUTS) return NAN;
    return (float)(((double)seconds - seedscan_columns[input].origin) / 60.0);
}

/* Without a model's word on the decimal mark, 1,234 may be large or small. */
static inline int seedscan_is_ambiguous(struct seedscan_text text) {
    while (text.at < text.end && !seedscan_is_digit(text)) text.at++;
    if (SEEDSCAN_DECIMAL_MARK || seedscan_whole(&text, 3) < 1 || !seedscan_take(&text, ",")) return 0;
    return strspn(text.at, "0123456789") == 3;
}

SEEDSCAN_API int seedscan_row(const char *const *cells, float *inputs) {
    int first_bad = 0, digits;
    for (int input = SEEDSCAN_INPUTS - 1; input >= 0; input--) {
        const struct seedscan_column *column = &seedscan_columns[input];
        const struct seedscan_text text = seedscan_trimmed(cells[input]);
        double value;
        if (column->categories != NULL || seedscan_is_missing(text)) {
            inputs[input] = seedscan_category(input, cells[input]);
            continue;
        } else if (isnan(column->origin)) {
            value = seedscan_is_ambiguous(text) ? NAN : seedscan_number(text, column->unit, SEEDSCAN_DECIMAL_MARK, &digits);
        } else {
            value = (seedscan_seconds(text, column->order) - column->origin) / 60.0;
        }
        if (!(fabs(value) <= FLT_MAX)) first_bad = input + 1, value = NAN;
        inputs[input] = (float)value;
    }
    return first_bad;
}

SEEDSCAN_API const char *seedscan_input_name(int input) {
    return input < 0 || input >= SEEDSCAN_INPUTS ? NULL : seedscan_columns[input].name;
}
