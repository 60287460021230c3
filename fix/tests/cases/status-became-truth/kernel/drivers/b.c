void b(int bb) { [-lamp_claim_mode-]{+lamp_claim+}(bb); }
