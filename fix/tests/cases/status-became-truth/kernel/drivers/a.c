void a(int aa) { [-lamp_claim_mode-]{+lamp_claim+}(aa); }
