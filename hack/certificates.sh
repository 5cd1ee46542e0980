# shellcheck shell=bash
# The test cluster's two CAs. Only the images that it loads trust the first, which signs for the real hosts' names.
# Nothing trusts the second, which signs for a gateway and its client.

CERTIFICATES=$CACHE/certificates
REAL_HOSTS=(api.anthropic.com downloads.claude.ai)

# Takes a name, and openssl's further options.
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650 -subj "/CN=claudejob test $1" \
    -keyout "$1.key" -out "$1.crt" "${@:2}" 2>/dev/null
}

# Takes a name, that of its CA, and the hosts.
signed_certificate() {
  local hosts=("${@:3}") IFS=,
  certificate "$1" -CA "$2.crt" -CAkey "$2.key" -addext basicConstraints=CA:FALSE -addext "subjectAltName=${hosts[*]/#/DNS:}"
  openssl pkcs12 -export -in "$1.crt" -inkey "$1.key" -certfile "$2.crt" -passout pass:test -out "$1.p12"
}

need_certificates() {
  [[ ! -d $CERTIFICATES ]] || return 0
  need_program openssl openssl
  mkdir -p "$CERTIFICATES.draft"
  (
    cd "$CERTIFICATES.draft" || exit
    certificate ca
    certificate private-ca
    signed_certificate api ca "${REAL_HOSTS[@]}" localhost
    signed_certificate gateway private-ca gateway.corp.example
    signed_certificate client private-ca client
    rm ca.key private-ca.key
  )
  mv "$CERTIFICATES.draft" "$CERTIFICATES"
}

# Takes the layer to write. It adds the test CA to the system's roots and to Java's.
trust_layer() {
  local root=$IMAGES/trust
  rm -rf "$root" && mkdir -p "$root/etc/ssl/certs" "$root/opt/java/lib/security"
  tar -xOf "$AGENT_LAYER" ./etc/ssl/certs/ca-certificates.crt | cat - "$CERTIFICATES/ca.crt" >"$root/etc/ssl/certs/ca-certificates.crt"
  "$JAVA_HOME/bin/java" -cp operator/images/target/classes dev.claudejob.images.TrustStore \
    "$root/etc/ssl/certs/ca-certificates.crt" "$root/opt/java/lib/security/cacerts"
  chmod -R a+rX "$root"
  pack "$root" "$1"
}
