#!/busybox/busybox sh
# shellcheck shell=dash
# The guest's first process. It loads the driver, looks around, and unloads it.
#
# It reports on the second serial port, as sections that each open with a line of the mark, a kind
# and a subject. The kernel's log has the first port to itself. guest.py writes the files in /trial.

/busybox/busybox --install -s /busybox
export PATH=/busybox HOME=/tmp LC_ALL=C
mkdir -p /dev /proc /sys /tmp /sbin /etc /run
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug
stty -F /dev/ttyS1 raw -echo
exec </dev/null >/dev/ttyS1 2>&1
read -r mark </trial/mark

section() { printf '\n%s %s %s\n' "$mark" "$1" "$2"; }

# The third port leads into QEMU's log of the code that it runs, and divides that log.
next_stage() { printf '\f' >/dev/ttyS2; }

# Runs a command, and prints "ok" or the reason that it gives for failing.
attempt() {
	said=$("$@" 2>&1 >/dev/null)
	status=$?
	case $status:$said in
	0:*) echo ok ;;
	143:*) echo "waits" ;;
	*:?*) echo "${said##*: }" ;;
	*) echo "status $status" ;;
	esac
}

# Every path, and every line of the kernel's lists of what is registered.
survey() {
	find /dev /proc /proc/1/net /sys \( -path '/proc/[0-9]*' ! -path '/proc/1/net*' -o -path /proc/irq \
		-o -path /sys/kernel/slab -o -path '/sys/kernel/*tracing' -o -path /sys/kernel/btf \
		-o -path /sys/kernel/irq -o -path /sys/devices/system/memory -o -path /sys/dev \
		-o -path '/sys/module/*/*' ! -path '*/parameters*' \) -prune -o -print 2>/dev/null
	grep -H . /proc/devices /proc/misc /proc/filesystems /proc/tty/ldiscs \
		/proc/net/*_tables_matches /proc/net/*_tables_targets 2>/dev/null
	grep -H '^driver' /proc/crypto 2>/dev/null
}

# Prints the lines of standard input that the file has (1) or lacks (0).
among() { awk -v wanted="$2" 'NR == FNR { known[$0]; next } ($0 in known) == wanted' "$1" -; }

# Ends a command that keeps sleeping. One that is only slow, as on a busy host, may go on.
unless_blocked() {
	"$@" &
	worker=$!
	(
		naps=0
		while [ $naps -lt 3 ] && sleep 1; do
			if grep -q '^State:.S' "/proc/$worker/status"; then naps=$((naps + 1)); else naps=0; fi
		done
		kill $worker
	) >/dev/null 2>&1 &
	wait $worker 2>/dev/null
	status=$?
	kill $! 2>/dev/null
	return $status
}

examine() {
	section mode "$1"
	stat -c '%F, %a' "$1"
	[ -f "$1" ] && case $(stat -c %A "$1") in -r*) ;; *) return ;; esac
	section open "$1"
	attempt unless_blocked dd if="$1" count=0
	section read "$1"
	attempt unless_blocked dd if="$1" of=/tmp/content bs=4096 count=1
	section content "$1"
	cat /tmp/content
	: >/tmp/content
}

section starting
while read -r file; do insmod "$file"; done </trial/needed
ip link set lo up
survey >/tmp/before
section ready
echo "<2>$mark" >/dev/kmsg
dmesg -n 7

# The guest lacks the kernel's other modules, so it notes which ones a load asks for.
cat >/sbin/modprobe <<'END'
#!/busybox/sh
echo "$3" >>/tmp/asked
exit 1
END
chmod +x /sbin/modprobe
: >/tmp/asked
while read -r name; do
	section load "$name"
	next_stage
	attempt insmod "/modules/$name.ko"
	section layout "$name"
	grep -rs . "/sys/module/$name/sections"
done </trial/modules
next_stage
rm /sbin/modprobe
section asked
cat /tmp/asked

section survey
# Some drivers finish registering in the background.
sleep 1
survey | among /tmp/before 0 >/tmp/appeared
section appeared
cat /tmp/appeared

# The script comes first, so that it finds the driver untouched.
if [ -e /trial/script ]; then
	section sharing
	while read -r folder; do
		mkdir -p "$folder"
		mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=262144 "$folder" "$folder"
	done </trial/shares
	[ -d /usr/bin ] && for folder in bin lib lib64; do ln -s usr/$folder /$folder; done
	[ -e /bin/sh ] || ln -s /busybox /bin
	ln -s /busybox/modprobe /sbin/modprobe
	# The copy is executable, and has links to its neighbours beside it.
	mkdir /tmp/test
	for file in /test/*; do [ -e "$file" ] && ln -s "$file" /tmp/test; done
	mv /trial/script /tmp/test/.script
	section script
	# A process that the script leaves behind must not write into later sections.
	(cd /tmp/test && PATH=/usr/bin:/usr/sbin:/busybox /busybox/sh -c ./.script >/tmp/.output 2>&1)
	status=$?
	cat /tmp/.output
	section status
	echo $status
fi

# The driver's own files are those whose names it holds.
awk -F/ 'NR == FNR { own[$0]; next }
	/^\/dev\// || /^\/sys\/module\/.*\/parameters\// || ($NF in own) || /^\/proc\// && !/^\/proc\/(sys|1)\/net\//' \
	/trial/names /tmp/appeared | sort | while read -r path; do
	if [ ! -L "$path" ] && { [ -f "$path" ] || [ -c "$path" ] || [ -b "$path" ]; }; then examine "$path"; fi
done
grep '^/sys/class/net/' /tmp/appeared | while read -r path; do
	[ -d "$path" ] || continue
	section interface "${path##*/}"
	(cd "$path" && grep -H . address mtu type flags)
	echo "up: $(attempt ip link set "${path##*/}" up)"
done

tac /trial/modules | while read -r name; do
	section unload "$name"
	if [ -d "/sys/module/$name" ]; then attempt rmmod "$name"; else echo "not loaded"; fi
done
section survey
sleep 1
survey >/tmp/after
section left
among /tmp/after 1 </tmp/appeared
echo "<2>$mark" >/dev/kmsg
section end
# Closing the port waits until all has been sent.
exec >/dev/null 2>&1
reboot -f
