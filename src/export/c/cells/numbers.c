static inline int seedscan_take_space(struct seedscan_text *text) {
    return seedscan_take(text, " ") || seedscan_take(text, "\302\240") || seedscan_take(text, "\342\200\257");
}

static inline int seedscan_take_minus(struct seedscan_text *text) {
    return seedscan_take(text, "-") || seedscan_take(text, "\342\210\222");
}

/* Where a whole part such as 1,234,567 or 12,34,567 ends, or NULL if `text` does not start with one. */
static inline const char *seedscan_grouped(struct seedscan_text text, char mark) {
    static const char *const separators[] = {",", ".", " ", "'", "\302\240", "\342\200\257", "\342\200\231"};
    const int first = seedscan_count_digits(text);
    if (first < 1 || first > 3 || *text.at == '0') return NULL;
    for (int kind = 0; kind < 7; kind++) {
        struct seedscan_text next = {text.at + first, text.end};
        const char *end = NULL;
        int pairs = 0, threes = 0, digits;
        while (*separators[kind] != mark && seedscan_take(&next, separators[kind])
               && (digits = seedscan_count_digits(next)) > 0) {
            if (digits == 2 && kind == 0 && first < 3 && !threes) pairs++;
            else if (digits == 3 && !(pairs && threes)) threes++;
            else return NULL;
            end = next.at += digits;
        }
        if (threes) return end;
    }
    return NULL;
}

/* Digits with a fraction after `mark`, and with either separators or, if `has_exponent`, an exponent. Counts the digits
 * that matter. */
static inline double seedscan_digits(struct seedscan_text *text, char mark, int has_exponent, int *digits) {
    const char *whole_end = has_exponent ? NULL : seedscan_grouped(*text, mark);
    double value = 0.0;
    int seen = 0, places = 0, is_fraction = 0, exponent = 0, sign = 1;
    for (*digits = 0; text->at < text->end; text->at++) {
        if (seedscan_is_digit(*text)) {
            value = 10.0 * value + (*text->at - '0');
            seen = 1, places += is_fraction, *digits += value != 0.0;
        } else if (!is_fraction && *text->at == mark) {
            is_fraction = 1;
        } else if (whole_end == NULL || text->at >= whole_end) {
            break;
        }
    }
    if (!seen || (is_fraction && !places && !has_exponent)) return NAN;
    if (has_exponent && (seedscan_take(text, "e") || seedscan_take(text, "E"))) {
        if (!seedscan_take(text, "+") && seedscan_take(text, "-")) sign = -1;
        if (!seedscan_is_digit(*text)) return NAN;
        exponent = sign * (int)seedscan_whole(text, 4);
    }
    exponent -= places;
    /* In two steps, because 1e-320 is a double and 1e320 is not. */
    if (exponent < -300) value /= 1e300, exponent += 300;
    return exponent < 0 ? value / pow(10.0, -exponent) : value * pow(10.0, exponent);
}

/* A number as programs write it, with a point or a comma; NaN for anything else. */
static inline double seedscan_plain(struct seedscan_text text, int *digits) {
    const double sign = !seedscan_take(&text, "+") && seedscan_take_minus(&text) ? -1.0 : 1.0;
    const char mark = memchr(text.at, ',', (size_t)(text.end - text.at)) != NULL ? ',' : '.';
    const double value = seedscan_digits(&text, mark, 1, digits);
    return text.at == text.end ? sign * value : NAN;
}

/* A number with any separators, and any sign, brackets and unit of its column round it; NaN for anything else. */
static inline double seedscan_amount(struct seedscan_text text, const struct seedscan_column *column, char mark) {
    const int is_measure = column->notation == SEEDSCAN_MEASURES, is_share = strcmp(column->unit, "%") == 0;
    const char *unit = column->notation == SEEDSCAN_DURATIONS ? "" : column->unit;
    const int may_be_debit = *unit ? !is_measure && !is_share : 0;
    int units = 0, minuses = 0, pluses = 0, is_open = 0, digits;
    double value;
    for (;;) {
        if (may_be_debit && seedscan_take(&text, unit)) {
            /* CHF12 is a name. */
            const char last = (char)(text.at[-1] | 0x20);
            if (!seedscan_take_space(&text) && (strlen(unit) > 3 || (last >= 'a' && last <= 'z'))) return NAN;
            units++;
        } else if (seedscan_take_minus(&text)) minuses++;
        else if (seedscan_take(&text, "+")) pluses++;
        else if (!is_measure && seedscan_take(&text, "(")) is_open++;
        else break;
    }
    /* Without a currency, (3) may be a footnote, which (3.00) is not. */
    if (is_open && !units && strpbrk(text.at, ".,") == NULL) return NAN;
    value = seedscan_digits(&text, mark, 0, &digits);
    if (*unit && !units) {
        const int has_space = seedscan_take_space(&text);
        if ((units = seedscan_take(&text, unit)) == 0 && has_space) return NAN;
        if (units && is_measure && strlen(unit) > 1) seedscan_take(&text, "s");
    }
    if (is_open && !seedscan_take(&text, ")")) return NAN;
    if (units && may_be_debit) minuses += seedscan_take(&text, "-");
    if (text.at != text.end || units > 1 || minuses + pluses + is_open > 1) return NAN;
    if (is_share) value = units || value == 0.0 ? value / 100.0 : NAN;
    return minuses + is_open ? -value : value;
}

/* The seconds of 2 days 14:42:19, 62:42:19 or 42:19; NaN for anything else. */
static inline double seedscan_duration(struct seedscan_text text) {
    double sign = seedscan_take(&text, "-") ? -1.0 : 1.0, days = 0.0, total = (double)seedscan_whole(&text, 9), part;
    int colons = 0, least = 1, digits;
    if (total < 0.0) return NAN;
    if (seedscan_take(&text, " days") || seedscan_take(&text, " day")) {
        days = sign * total * 86400.0, sign = 1.0, least = 2;
        if (text.at == text.end) return days;
        if (!seedscan_take(&text, ", ") && !seedscan_take(&text, " +") && !seedscan_take(&text, " ")) return NAN;
        if ((total = (double)seedscan_whole(&text, 9)) < 0.0) return NAN;
    }
    for (; colons < 2 && seedscan_take(&text, ":"); colons++) {
        if (seedscan_count_digits(text) != 2 || !((part = seedscan_digits(&text, '.', 0, &digits)) < 60.0)) return NAN;
        total = 60.0 * total + part;
    }
    return text.at == text.end && colons >= least ? days + sign * total : NAN;
}

/* A cell in a column of numbers. Only the model's decimal mark can tell whether 1,234 is large or small. */
static inline double seedscan_number(struct seedscan_text text, const struct seedscan_column *column) {
    const double point = seedscan_amount(text, column, '.'), comma = seedscan_amount(text, column, ',');
    int digits;
    if (text.end - text.at > 60) return *column->unit ? NAN : seedscan_plain(text, &digits);
    if (!isnan(point) && !isnan(comma) && point != comma) {
        if (SEEDSCAN_DECIMAL_MARK == ',') return comma;
        return SEEDSCAN_DECIMAL_MARK == '.' || memchr(text.at, ',', (size_t)(text.end - text.at)) == NULL ? point : NAN;
    }
    if (!isnan(point) || !isnan(comma)) return isnan(point) ? comma : point;
    if (column->notation == SEEDSCAN_DURATIONS && !isnan(seedscan_duration(text))) return seedscan_duration(text);
    return strcmp(column->unit, "%") == 0 ? NAN : seedscan_plain(text, &digits);
}

static inline int seedscan_is_infinite(struct seedscan_text text) {
    if (!seedscan_take(&text, "+")) seedscan_take(&text, "-");
    return seedscan_has_same_letters(text, "inf") || seedscan_has_same_letters(text, "infinity");
}
