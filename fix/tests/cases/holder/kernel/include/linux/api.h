struct uart_state { struct tty_port port; [-struct circ_buf xmit;-] };
#define UART_XMIT_SIZE 4096
#define kfifo_is_empty(f) 0
#define kfifo_len(f) 0
#define kfifo_skip_count(f, n) 0
#define kfifo_avail(f) 0
#define kfifo_reset(f) 0
#define kfifo_out_linear(f, tail, n) 0
