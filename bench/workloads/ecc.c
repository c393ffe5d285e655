/* Multiplies the base point of NIST P-256 by random scalars. */
#include "curve.h"

int main(void)
{
    mbedtls_ecp_group group;
    mbedtls_ecp_point point;
    mbedtls_mpi scalar;
    mbedtls_ecp_group_init(&group);
    mbedtls_ecp_point_init(&point);
    mbedtls_mpi_init(&scalar);
    REQUIRE(!mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP256R1));
    for (int i = 0; i < 2; i++) {
        REQUIRE(!mbedtls_ecp_gen_keypair(&group, &scalar, &point, random_bytes, NULL));
        REQUIRE(!mbedtls_ecp_check_pubkey(&group, &point));
        report_point("point", &group, &point);
    }
}
