// likely
#include <linux/api.h>
void f(struct uart_state *s)
{
	struct [-circ_buf *xmit = &s->xmit-]{+tty_port *xmit = &s->port+}; //!

	while (![-uart_circ_empty(xmit)-]{+kfifo_is_empty(&xmit->xmit_fifo)+}) {
		send(xmit->[-buf[xmit->tail]-]{+xmit_buf[xmit->xmit_fifo.kfifo.out & (UART_XMIT_SIZE - 1)]+});
		[-xmit->tail = (xmit->tail + 1) & (UART_XMIT_SIZE - 1)-]{+kfifo_skip_count(&xmit->xmit_fifo, 1)+};
	}
}
