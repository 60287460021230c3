#include <linux/platform_device.h>
#include <linux/serial_core.h>
#include "example.h"

static unsigned int sent, checksum;

static void send(unsigned char byte)
{
	sent++;
	checksum = checksum * 31 + byte;
}

/* Sends one byte by itself and then a run, as a driver with DMA does. */
static void start_sending(struct uart_port *port)
{
	struct circ_buf *ring = &port->state->xmit;

	while (!uart_circ_empty(ring)) {
		int count, at;

		send(ring->buf[ring->tail]);
		ring->tail = (ring->tail + 1) & (UART_XMIT_SIZE - 1);
		count = CIRC_CNT_TO_END(ring->head, ring->tail, UART_XMIT_SIZE);
		for (at = 0; at < count; at++)
			send(ring->buf[ring->tail + at]);
		ring->tail = (ring->tail + count) % UART_XMIT_SIZE;
	}
	if (uart_circ_chars_pending(ring) < WAKEUP_CHARS)
		uart_write_wakeup(port);
}

static unsigned int is_ready(struct uart_port *port)
{
	return TIOCSER_TEMT | TIOCM_CAR | TIOCM_CTS;
}

static int start(struct uart_port *port)
{
	return 0;
}

static void rest(struct uart_port *port)
{
}

static void set_lines(struct uart_port *port, unsigned int lines)
{
}

static void set_mode(struct uart_port *port, struct ktermios *new, const struct ktermios *old)
{
}

static const struct uart_ops ops = {
	.start_tx = start_sending,
	.tx_empty = is_ready,
	.get_mctrl = is_ready,
	.set_mctrl = set_lines,
	.set_termios = set_mode,
	.startup = start,
	.shutdown = rest,
	.stop_tx = rest,
	.stop_rx = rest,
};

static struct uart_driver driver = { .driver_name = "example", .dev_name = "ttyEX", .nr = 1 };
static struct uart_port port = { .ops = &ops, .type = PORT_16550, .fifosize = 16, .uartclk = 1843200 };

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("line", -1, NULL, 0);

	port.dev = &pdev->dev;
	if (!must(!uart_register_driver(&driver) && !uart_add_one_port(&driver, &port), "register"))
		return;
	/* It is enough to go round the ring twice. */
	shell("seq 2000 >/dev/ttyEX0");
	say("sent %u, checksum %u", sent, checksum);
	uart_remove_one_port(&driver, &port);
	uart_unregister_driver(&driver);
	platform_device_unregister(pdev);
}
EXAMPLE(run);
