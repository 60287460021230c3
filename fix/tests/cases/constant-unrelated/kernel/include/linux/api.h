enum t { A, [-RAW_ETY-]{+UNRELATED+}, B };
