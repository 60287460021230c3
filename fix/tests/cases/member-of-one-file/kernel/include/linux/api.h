struct card { [-struct mutex struct_mutex;-] int id; int size; {+struct mutex gem_lru_mutex;+} };
