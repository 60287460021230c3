enum { LINK_FAST, [-LINK_EOT-]{+LINK_NO_EOT+} };
void link_set(int mode);
