enum chip { CHIP_A, [-CHIP_B, -]CHIP_COUNT };
