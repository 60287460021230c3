struct dev { char id; int [-settle_time_ms-]{+settle_time_us+}; };
