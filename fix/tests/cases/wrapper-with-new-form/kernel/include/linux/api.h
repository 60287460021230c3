struct lamp { int users; };
int count_up(int *count);
[-#define lamp_hold(lamp) count_up(&(lamp)->users)-]
{+struct lamp *lamp_hold(struct lamp **place);+}
