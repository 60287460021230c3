/*
 * Macros that bend C's syntax in Linux, U-Boot and barebox. The body gives the role:
 *
 *   none           an attribute, which is passed over
 *   for            the head of a loop
 *   anything else  the declaration that the macro makes
 *
 * Most other macros are recognised from where they stand.
 */
#pragma prequel_macros 1

/* Sections */
#define __init
#define __exit
#define __initdata
#define __exitdata
#define __initconst
#define __init_or_module
#define __initdata_or_module
#define __initconst_or_module
#define __devinit
#define __devexit
#define __devinitdata
#define __devexitdata
#define __devinitconst
#define __cpuinit
#define __cpuexit
#define __cpuinitdata
#define __cpuinitconst
#define __meminit
#define __memexit
#define __meminitdata
#define __init_memblock
#define __initdata_memblock
#define __net_init
#define __net_exit
#define __net_initdata
#define __net_initconst
#define __ref
#define __refdata
#define __refconst
#define __init_refok
#define __sched
#define __kprobes
#define __lockfunc
#define __irq_entry
#define __cpuidle
#define __read_mostly
#define __ro_after_init
#define __nosavedata
#define __bare_init
#define __efi_runtime
#define __efi_runtime_data
#define __secure
#define __secure_data
#define __bpf_kfunc

/* Address spaces and checkers */
#define __user
#define __kernel
#define __iomem
#define __percpu
#define __rcu
#define __force
#define __bitwise
#define __bitwise__
#define __nocast
#define __safe
#define __private
#define __pmem

/* Functions */
#define __always_inline
#define __gnu_inline
#define noinline
#define __noinline
#define noinline_for_stack
#define noinstr
#define notrace
#define __notrace
#define nokprobe_inline
#define asmlinkage
#define asmregparm
#define fastcall
#define __visible
#define __weak
#define __cold
#define __hot
#define __pure
#define __attribute_const__
#define __attribute_pure__
#define __attribute_used__
#define __noreturn
#define __must_check
#define __deprecated
#define __malloc
#define __naked
#define __flatten
#define __noclone
#define __nocfi
#define __no_kcsan
#define __no_sanitize_address
#define __no_kasan_or_inline
#define __no_sanitize_or_inline
#define __latent_entropy
#define __efiapi
#define EFIAPI
#define __FORTIFY_INLINE

/* Data */
#define __maybe_unused
#define __always_unused
#define __used
#define __packed
#define __nonstring
#define __randomize_layout
#define __no_randomize_layout
#define __designated_init
#define __cacheline_aligned
#define __cacheline_aligned_in_smp
#define ____cacheline_aligned
#define ____cacheline_aligned_in_smp
#define ____cacheline_internodealigned_in_smp
#define __page_aligned_data
#define __page_aligned_bss
#define __aligned_largest
#define CRYPTO_MINALIGN_ATTR

/* Attributes with arguments */
#define __aligned(...)
#define __section(...)
#define __printf(...)
#define __scanf(...)
#define __alias(...)
#define __alloc_size(...)
#define __realloc_size(...)
#define __assume_aligned(...)
#define __counted_by(...)
#define __counted_by_le(...)
#define __counted_by_be(...)
#define __free(...)
#define __cleanup(...)
#define __acquires(...)
#define __releases(...)
#define __must_hold(...)
#define __cond_acquires(...)
#define __diagnose_as(...)
#define __compiletime_error(...)
#define __compiletime_warning(...)

/* Loops whose names have no "for_each" */
#define scoped_guard(...) for
#define scoped_cond_guard(...) for
#define skb_queue_walk(...) for
#define skb_queue_walk_safe(...) for
#define skb_queue_walk_from(...) for
#define skb_queue_walk_from_safe(...) for
#define skb_queue_reverse_walk(...) for
#define skb_queue_reverse_walk_safe(...) for
#define skb_walk_frags(...) for
#define skb_list_walk_safe(...) for
#define drm_exec_until_all_locked(...) for

/* Groups of members */
#define struct_group(name, members...) struct { members } name
#define struct_group_attr(name, attributes, members...) struct { members } name
#define struct_group_tagged(tag, name, members...) struct tag { members } name
#define __struct_group(tag, name, attributes, members...) struct { members } name

/* Declarations */
#define DECLARE_BITMAP(name, bits) unsigned long name[BITS_TO_LONGS(bits)]
#define DECLARE_FLEX_ARRAY(type, name) type name[]
#define __DECLARE_FLEX_ARRAY(type, name) type name[]
#define DECLARE_HASHTABLE(name, bits) struct hlist_head name[1 << (bits)]
#define DEFINE_HASHTABLE(name, bits) struct hlist_head name[1 << (bits)]
#define DEFINE_DMA_UNMAP_ADDR(name) dma_addr_t name
#define DEFINE_DMA_UNMAP_LEN(name) __u32 name
#define __ETHTOOL_DECLARE_LINK_MODE_MASK(name) unsigned long name[]
#define DECLARE_PER_CPU(type, name) type name
#define DECLARE_PER_CPU_ALIGNED(type, name) type name
#define DECLARE_PER_CPU_SHARED_ALIGNED(type, name) type name
#define DECLARE_PER_CPU_PAGE_ALIGNED(type, name) type name
#define DECLARE_PER_CPU_READ_MOSTLY(type, name) type name
#define DEFINE_PER_CPU(type, name) type name
#define DEFINE_PER_CPU_ALIGNED(type, name) type name
#define DEFINE_PER_CPU_SHARED_ALIGNED(type, name) type name
#define DEFINE_PER_CPU_PAGE_ALIGNED(type, name) type name
#define DEFINE_PER_CPU_READ_MOSTLY(type, name) type name
#define DECLARE_STATIC_KEY_TRUE(name) struct static_key_true name
#define DECLARE_STATIC_KEY_FALSE(name) struct static_key_false name
#define DEFINE_STATIC_KEY_TRUE(name) struct static_key_true name
#define DEFINE_STATIC_KEY_FALSE(name) struct static_key_false name
#define DEFINE_MUTEX(name, ...) struct mutex name
#define DEFINE_SPINLOCK(name, ...) spinlock_t name
#define DEFINE_RAW_SPINLOCK(name, ...) raw_spinlock_t name
#define DEFINE_RWLOCK(name, ...) rwlock_t name
#define DEFINE_SEMAPHORE(name, ...) struct semaphore name
#define DECLARE_RWSEM(name, ...) struct rw_semaphore name
#define DECLARE_COMPLETION(name, ...) struct completion name
#define DECLARE_COMPLETION_ONSTACK(name, ...) struct completion name
#define DECLARE_WAIT_QUEUE_HEAD(name, ...) wait_queue_head_t name
#define DECLARE_WORK(name, ...) struct work_struct name
#define DECLARE_DELAYED_WORK(name, ...) struct delayed_work name
#define DECLARE_TASKLET(name, ...) struct tasklet_struct name
#define DEFINE_TIMER(name, ...) struct timer_list name
#define DEFINE_IDA(name, ...) struct ida name
#define DEFINE_IDR(name, ...) struct idr name
#define DEFINE_XARRAY(name, ...) struct xarray name
#define LIST_HEAD(name, ...) struct list_head name
#define HLIST_HEAD(name, ...) struct hlist_head name
#define SIMPLE_DEV_PM_OPS(name, ...) const struct dev_pm_ops name
#define DEFINE_SIMPLE_DEV_PM_OPS(name, ...) const struct dev_pm_ops name
#define DEVICE_ATTR(name, ...) struct device_attribute dev_attr_##name
#define DEVICE_ATTR_RO(name, ...) struct device_attribute dev_attr_##name
#define DEVICE_ATTR_RW(name, ...) struct device_attribute dev_attr_##name
#define DEVICE_ATTR_WO(name, ...) struct device_attribute dev_attr_##name
#define U_BOOT_DRIVER(name) struct driver _u_boot_list_2_driver_2_##name
#define UCLASS_DRIVER(name) struct uclass_driver _u_boot_list_2_uclass_driver_2_##name
