{+struct limits { int size; int depth; };+}
struct dev { [-int size; int depth;-]{+struct limits fast, slow;+} };
