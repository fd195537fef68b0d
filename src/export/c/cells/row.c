SEEDSCAN_API float seedscan_time(int input, long long seconds) {
    if (input < 0 || input >= SEEDSCAN_COLUMNS) return NAN;
    return (float)(((double)seconds - seedscan_columns[input].origin) / 60.0);
}

SEEDSCAN_API float seedscan_value(int input, double number) {
    double divisor;
    if (input < 0 || input >= SEEDSCAN_COLUMNS || !(fabs(number) <= FLT_MAX)) return NAN;
    divisor = seedscan_columns[input].divisor;
    if (divisor == 0.0) return number == 0.0 ? 0.0f : (float)copysign(log(fabs(number)) + SEEDSCAN_LOG_SHIFT, number);
    if (divisor == 1.0) return (float)number;
    return (float)fmax(-SEEDSCAN_LARGEST_DIVIDED, fmin(number / divisor, SEEDSCAN_LARGEST_DIVIDED));
}

SEEDSCAN_API int seedscan_row(const char *const *cells, float *inputs) {
    int first_bad = 0;
    for (int input = SEEDSCAN_COLUMNS - 1; input >= 0; input--) {
        const struct seedscan_column *column = &seedscan_columns[input];
        const struct seedscan_text text = seedscan_trimmed(cells[input]);
#if SEEDSCAN_HAS_TERMS
        if (column->notation == SEEDSCAN_TERMS) {
            if (seedscan_terms(input, cells[input], inputs) != 0) first_bad = input + 1;
            continue;
        }
#endif
        if (column->categories != NULL || seedscan_is_missing(text)) {
            inputs[input] = seedscan_category(input, cells[input]);
        } else if (SEEDSCAN_RULES >= 3 && isnan(column->origin) && seedscan_is_infinite(text)) {
            inputs[input] = NAN;
        } else {
            inputs[input] = isnan(column->origin) ? seedscan_value(input, seedscan_number(text, column))
                                                  : (float)((seedscan_seconds(text, column) - column->origin) / 60.0);
            if (isnan(inputs[input])) first_bad = input + 1;
        }
    }
    return first_bad;
}

SEEDSCAN_API const char *seedscan_input_name(int input) {
    return input < 0 || input >= SEEDSCAN_COLUMNS ? NULL : seedscan_columns[input].name;
}
