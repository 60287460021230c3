enum reg { REG_STATUS, REG_MODE = 0x10, [-REG_WAKE, -]REG_LAST = 0xff };
