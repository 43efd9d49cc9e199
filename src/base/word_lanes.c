#include "base/word_lanes.h"

#define LOW(n) ((UINT64_C(1) << (n)) - 1)
#define EIGHT_LOW(n)                                                                                         \
    LOW(n), LOW((n) + 1), LOW((n) + 2), LOW((n) + 3), LOW((n) + 4), LOW((n) + 5), LOW((n) + 6), LOW((n) + 7)
const uint64_t sl_low_bits[65] = {EIGHT_LOW(0),  EIGHT_LOW(8),  EIGHT_LOW(16), EIGHT_LOW(24), EIGHT_LOW(32),
                                  EIGHT_LOW(40), EIGHT_LOW(48), EIGHT_LOW(56), UINT64_MAX};
