/* The days since 1970; NaN if the calendar has no such day. A short year is one of the column's hundred. */
static inline double seedscan_days(const struct seedscan_column *column, long year, int is_short, long month,
                                   long day) {
    long length;
    if (is_short) year = column->last_year - (column->last_year - year) % 100;
    length = month == 2 ? 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) : 30 + (month + month / 8) % 2;
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > length) return NAN;
    /* Years start in March here, so that a leap day ends one. */
    year -= month < 3, month = (month + 9) % 12;
    return (double)(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719469);
}

/* Of 1/3/24 or 1.3.2024, whose last part has so many `digits`. */
static inline double seedscan_ordered(const struct seedscan_column *column, const long *parts, int digits,
                                      int has_dots) {
    const int is_short = SEEDSCAN_RULES < 3 ? parts[2] < 100 : digits == 2;
    const double dmy = seedscan_days(column, parts[2], is_short, parts[1], parts[0]);
    const double mdy = seedscan_days(column, parts[2], is_short, parts[0], parts[1]);
    const double ymd = digits == 2 ? seedscan_days(column, parts[0], 1, parts[1], parts[2]) : NAN;
    if (has_dots && digits == 4) {
        if (is_short) return NAN;
        if (column->is_strict) return column->order == SEEDSCAN_MDY ? mdy : dmy;
        return parts[1] > 12 ? mdy : dmy;
    }
    switch (column->order) {
    case SEEDSCAN_DMY: return dmy;
    case SEEDSCAN_MDY: return mdy;
    /* Older rules let such a cell overturn the model's order. */
    case SEEDSCAN_YMD: return SEEDSCAN_RULES < 3 && !isnan(dmy) != !isnan(mdy) ? NAN : ymd;
    default: return isnan(dmy) ? (isnan(mdy) && parts[0] > 31 ? ymd : mdy) : isnan(mdy) || mdy == dmy ? dmy : NAN;
    }
}

/* Of 2024-03-01, 1/3/24, 20240301 or 2024-03; NaN for anything else. */
static inline double seedscan_day(struct seedscan_text *text, const struct seedscan_column *column) {
    const int first = seedscan_count_digits(*text);
    int count = 1, digits = 0, has_dots = 0;
    long parts[3] = {0, 1, 1};
    parts[0] = seedscan_whole(text, 4);
    if (first == 8 || first == 6) {
        if (column->is_strict && column->order != SEEDSCAN_YMD) return NAN;
        parts[1] = seedscan_whole(text, 2);
        if (first == 8) parts[2] = seedscan_whole(text, 2);
    }
    for (; first <= 4 && count < 3 && text->at < text->end && strchr("-/.", *text->at) != NULL; count++) {
        has_dots |= *text->at++ == '.';
        digits = seedscan_count_digits(*text);
        parts[count] = seedscan_whole(text, first == 4 || count == 1 ? 2 : 4);
        if (digits == 0 || seedscan_is_digit(*text)) return NAN;
    }
    if (count == 3 && (first == 1 || first == 2) && digits % 2 == 0) {
        return seedscan_ordered(column, parts, digits, has_dots);
    }
    if (count < 3 && (SEEDSCAN_RULES < 3 || has_dots || parts[0] < 1800 || parts[0] >= 2200)) return NAN;
    if (first == 4 ? count == 1 : first != 6 && first != 8) return NAN;
    if (first != 8 && count < 3 && text->at < text->end) return NAN;
    return seedscan_days(column, parts[0], 0, parts[1], parts[2]);
}

/* The seconds east of Greenwich of any Z, UTC or offset that is the rest of a cell; NaN for anything else. */
static inline double seedscan_zone(struct seedscan_text text) {
    long sign, hours, minutes = 0;
    if (!seedscan_take(&text, "Z")) seedscan_take(&text, "UTC");
    if (text.at == text.end) return 0.0;
    sign = seedscan_take(&text, "+") ? 1 : seedscan_take(&text, "-") ? -1 : 0;
    if (sign == 0 || (seedscan_count_digits(text) != 2 && seedscan_count_digits(text) != 4)) return NAN;
    hours = seedscan_whole(&text, 2);
    if (seedscan_take(&text, ":") || seedscan_is_digit(text)) minutes = seedscan_whole(&text, 2);
    return text.at == text.end && minutes >= 0 ? (double)(sign * (hours * 60 + minutes) * 60) : NAN;
}

/* The seconds from midnight of a time that is the rest of a cell, with `between` its parts. */
static inline double seedscan_clock(struct seedscan_text text, const char *between) {
    const int is_joined = *between == '\0';
    long hours = seedscan_whole(&text, 2), minutes, seconds = 0;
    int is_am, is_pm;
    minutes = is_joined || seedscan_take(&text, between) ? seedscan_whole(&text, 2) : -1;
    if (is_joined ? seedscan_is_digit(text) : seedscan_take(&text, between)) seconds = seedscan_whole(&text, 2);
    if (seedscan_take(&text, ".")) while (seedscan_is_digit(text)) text.at++;
    if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return NAN;
    seedscan_take(&text, " ");
    is_am = seedscan_take(&text, "AM") || seedscan_take(&text, "am");
    is_pm = !is_am && (seedscan_take(&text, "PM") || seedscan_take(&text, "pm"));
    if (is_am || is_pm) {
        hours = hours % 12 + 12 * is_pm;
        if (text.at < text.end && !seedscan_take(&text, " ")) return NAN;
    }
    if (isnan(seedscan_zone(text))) return NAN;
    /* A time is its clock as it is written, except by older rules. */
    return (double)((hours * 60 + minutes) * 60 + seconds) - (SEEDSCAN_RULES < 3 ? seedscan_zone(text) : 0.0);
}

/* The seconds since 1970 of a day with any time and zone, or of a time alone. */
static inline double seedscan_seconds(struct seedscan_text text, const struct seedscan_column *column) {
    const int first = seedscan_count_digits(text);
    double days;
    if (text.end - text.at > 60) return NAN;
    if (first <= 2 && text.at[first] == ':') return seedscan_clock(text, ":");
    if (first <= 2 && text.at[first] == '.' && column->notation == SEEDSCAN_DOTTED_CLOCKS) {
        return text.end - text.at == first + 6 && text.at[first + 3] == '.' ? seedscan_clock(text, ".") : NAN;
    }
    days = seedscan_day(&text, column);
    if (text.at == text.end) return 86400.0 * days + column->usual_time;
    if (first == 8 && seedscan_take(&text, "T")) {
        const int digits = seedscan_count_digits(text);
        return 86400.0 * days + seedscan_clock(text, digits == 4 || digits == 6 ? "" : ":");
    }
    return seedscan_take(&text, "T") || seedscan_take(&text, " ") ? 86400.0 * days + seedscan_clock(text, ":") : NAN;
}
