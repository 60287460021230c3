// refused: no rule fits it
#include <linux/api.h>
void f(struct uart_state *s)
{
	struct circ_buf *xmit = &s->xmit; //!

	if (!uart_circ_empty(xmit))
		send(xmit->head);
}
