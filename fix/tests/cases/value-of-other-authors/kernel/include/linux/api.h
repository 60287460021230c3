#define KIND_A 1
struct supply { [-const int *kinds-]{+int kinds+}; };
