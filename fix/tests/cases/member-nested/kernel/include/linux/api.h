struct limits { {+int size;+} };
struct dev { [-int size;-] struct limits limits; };
