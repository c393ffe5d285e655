/* On NIST P-192, a peer makes a key pair, and we derive the secret that we share with it. */
#include "curve.h"
#include <mbedtls/ecdh.h>

int main(void)
{
    mbedtls_ecp_group group;
    mbedtls_ecp_point peer_public;
    mbedtls_mpi peer_private, our_private, shared;
    unsigned char bytes[24];
    mbedtls_ecp_group_init(&group);
    mbedtls_ecp_point_init(&peer_public);
    mbedtls_mpi_init(&peer_private);
    mbedtls_mpi_init(&our_private);
    mbedtls_mpi_init(&shared);
    REQUIRE(!mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP192R1));
    REQUIRE(!mbedtls_ecdh_gen_public(&group, &peer_private, &peer_public, random_bytes, NULL));
    REQUIRE(!mbedtls_ecp_gen_privkey(&group, &our_private, random_bytes, NULL));
    REQUIRE(!mbedtls_ecdh_compute_shared(&group, &shared, &peer_public, &our_private, random_bytes,
                                         NULL));
    REQUIRE(!mbedtls_mpi_write_binary(&shared, bytes, sizeof bytes));
    report_point("public", &group, &peer_public);
    report("shared", checksum(0, bytes, sizeof bytes));
}
