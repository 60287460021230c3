int get(int most);
[-#define LIMIT 7-]
