// Rules that mean the same in PQL and in SmPL. A site is the place of the token with `@start`,
// and the code of the metavariable X, which has `@x`. PQL gets the rules without those positions.

@call@
expression X;
@@
kfree@start(X@x)

@call_with_dots@
expression X;
@@
dev_err@start(X@x, ...)

@last_argument@
identifier f;
@@
f@start(..., GFP_KERNEL)

@argument_list_of_two@
expression list[2] es;
expression X;
@@
memset@start(es, X@x)

@call_statement@
expression X;
@@
mutex_lock@start(X@x);

@assigned_call@
expression e, X;
@@
e@start = devm_kzalloc(..., X@x, GFP_KERNEL);

@nested_calls@
expression X;
identifier f;
@@
f@start(..., ARRAY_SIZE(X@x), ...)

@either_name@
expression X;
@@
\(readl@start\|readw@start\|readb@start\)(X@x)

@either_expression@
expression X;
@@
\(IS_ERR@start(X@x)\|PTR_ERR@start(X@x)\)

@name_by_regex@
identifier f =~ "^spin_lock";
expression X;
@@
f@start(X@x, ...)

@name_not_among@
identifier f != {kfree, mutex_lock, mutex_unlock};
expression X;
@@
f@start(&X@x->lock)

@repeated_metavariable@
expression X;
@@
memset@start(X@x, 0, sizeof(*X))

@constant_argument@
constant X;
@@
\(msleep@start\|udelay@start\|BIT@start\)(X@x)

@member@
expression e;
@@
e@start->dev

@member_chain@
expression e;
identifier X;
@@
e@start->dev.X@x

@member_store@
expression e, X;
@@
e@start->flags |= X@x;

@call_through_member@
expression e;
identifier X;
@@
e@start->ops->X@x(...)

@typed_pointer@
struct device *e;
identifier X;
@@
e@start->X@x

@typed_argument@
struct platform_device *X;
@@
platform_set_drvdata@start(X@x, ...)

@comparison@
expression e;
@@
e@start == NULL

@conditional@
expression e, X;
@@
e@start ? X@x : 0

@shift@
expression X;
@@
1@start << X@x

@cast@
expression X;
@@
(@start unsigned long)X@x

@size_of_struct@
identifier X;
@@
sizeof@start(struct X@x)

@type_as_argument@
type X;
expression e, m;
@@
container_of@start(e, X@x, m)

@subscript@
expression e;
@@
e@start[0]

@nest_in_argument@
@@
dev_dbg@start(..., <+... __func__ ...+>, ...)

@nest_on_the_right@
expression e;
@@
e@start = <+... jiffies ...+>;

@return_error@
@@
return@start -ENOMEM;

@test_and_return@
expression X;
@@
if@start (!X@x) return -ENOMEM;

@test_and_jump@
identifier X;
expression e;
@@
if@start (e < 0) goto X@x;

@two_statements@
expression X, e;
@@
mutex_unlock@start(X@x);
return e;

@loop_macro@
iterator name list_for_each_entry;
expression X;
statement S;
@@
list_for_each_entry@start(X@x, ...) S

@counting_loop@
expression i, X;
statement S;
@@
for@start (i = 0; i < X@x; i++) S

@local_with_initialiser@
identifier X, s;
@@
struct@start s *X@x = dev_get_drvdata(...);

@function_by_parameter@
identifier X, p;
@@
int@start X@x(struct platform_device *p) { ... }

@function_by_last_parameter@
identifier X, p;
parameter list ps;
@@
void@start X@x(ps, int p) { ... }

@designator@
identifier d;
expression X;
@@
struct@start platform_driver d = { .probe = X@x, };

@nested_designator@
identifier d, s;
expression X;
@@
struct@start s d = { .driver = { .name = X@x, }, };

@table_entry@
identifier t;
expression X;
@@
struct@start of_device_id t[...] = { ..., { .compatible = X@x, }, ..., };
