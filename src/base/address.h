/* address.h - what kind of place a numeric IPv4 or IPv6 address is. */
#pragma once

#include <stdbool.h>

bool address_is_loopback(const char *address);
/* The same, or the name "localhost". */
bool address_is_local_host(const char *host);
