[-int-]{+void+} panel_off(struct panel *p);
