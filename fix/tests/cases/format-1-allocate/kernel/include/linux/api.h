struct device { int id; };
struct pwm_chip { struct device [-*-]dev; int npwm; int mode; };
int pwmchip_add(struct pwm_chip *chip);
int IS_ERR(const void *p);
int PTR_ERR(const void *p);
{+struct pwm_chip *devm_pwmchip_alloc(struct device *parent, int npwm, int size);
struct device *pwmchip_parent(struct pwm_chip *chip);
void *pwmchip_get_drvdata(struct pwm_chip *chip);
void pwmchip_set_drvdata(struct pwm_chip *chip, void *data);+}
