int claim_one(int *s);
int claim_any(void);
[-#define claim(s) ((s) ? claim_one(s) : claim_any())
-]