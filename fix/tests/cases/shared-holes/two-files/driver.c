// likely
#include <linux/api.h>
static int own_open(int{+, long cookie+});
struct ops first = { [-.open-]{+.start+} = own_open }; //!
struct ops again = { [-.open-]{+.start+} = own_open }; //!
static int own_open(int how{+, long cookie+}) { return [-attach(how)-]{+attach_with(how, cookie)+}; }
int elsewhere(int how) { [-forget-]{+forget_all+}(); return attach(how); }
