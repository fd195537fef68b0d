/* The networks' mean outputs, before any sigmoid. */
static void seedscan_outputs(const float *inputs, float *outputs) {
    const size_t networks = sizeof seedscan_networks / sizeof *seedscan_networks;
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) outputs[output] = 0.0f;
    for (size_t network = 0; network < networks; network++) seedscan_run(&seedscan_networks[network], inputs, outputs);
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) outputs[output] /= (float)networks;
}
