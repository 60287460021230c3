[-int lamp_claim_mode(int lamp);-]
{+bool lamp_claim(int lamp);+}
