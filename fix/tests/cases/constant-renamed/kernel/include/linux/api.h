enum t { A, [-RAW_ETY-]{+RAW_ETHER+}, B };
