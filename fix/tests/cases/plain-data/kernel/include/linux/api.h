#define LAMPS 2
[-enum colour { RED, GREEN };
struct board_data { enum colour first; };-]
