/* What the two elliptic-curve drivers share. */
#pragma once

#include "workload.h"
#include <mbedtls/ecp.h>

static inline int random_bytes(void *context, unsigned char *bytes, size_t size)
{
    (void)context;
    fill_random(bytes, size);
    return 0;
}

static inline void report_point(const char *name, const mbedtls_ecp_group *group,
                                const mbedtls_ecp_point *point)
{
    unsigned char bytes[MBEDTLS_ECP_MAX_PT_LEN];
    size_t size;
    REQUIRE(!mbedtls_ecp_point_write_binary(group, point, MBEDTLS_ECP_PF_UNCOMPRESSED, &size, bytes,
                                            sizeof bytes));
    report(name, checksum(0, bytes, size));
}
