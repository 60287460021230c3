[-struct plat { int add, ids; };-]
struct other { int probe; };
