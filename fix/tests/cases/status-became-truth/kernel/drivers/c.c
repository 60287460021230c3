void c(int cc) { [-lamp_claim_mode-]{+lamp_claim+}(cc); }
