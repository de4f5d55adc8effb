#include "core/money.h"

#include <inttypes.h>

#include "base/emit.h"

#define MAX_CENTS INT64_C(100000000000)

const struct field money_fields[] = {
	{ MEMBER("amount", FIELD_TEXT), .required = true, .code = "budget_invalid_amount" },
	{ MEMBER("currency", FIELD_TEXT), .required = true, CHOICES("USD"),
	  .code = "budget_invalid_currency" },
	{ 0 },
};

bool money_read_cents(json_object *amount, const char *field, int64_t *out, struct error *err)
{
	if (g_ascii_string_to_signed(json_get_text(amount, "amount"), 10, 1, MAX_CENTS, out, NULL))
		return true;
	error_set_field(err, "amount",
			"must be a whole number of cents above zero, such as \"2500\".");
	error_nest_field(err, "%s", field);
	err->code = "budget_invalid_amount";
	return false;
}

void money_write(GString *out, const char *key, int64_t nano_usd)
{
	char cents[sizeof("-9223372036854775808")];

	g_snprintf(cents, sizeof(cents), "%" PRId64,
		   (nano_usd + NANO_USD_PER_CENT / 2) / NANO_USD_PER_CENT);
	emit_object(out, key);
	emit_text(out, "amount", cents);
	emit_text(out, "currency", "USD");
	emit_object_end(out);
}
