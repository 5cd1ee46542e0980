---
# Private repositories under /home/git, over HTTPS and SSH. Keys are made at each start, and are in /keys.
# Beside them runs a proxy with a password, plain and over TLS, which alone knows the hosts of corp.example.
apiVersion: v1
kind: Service
metadata: {name: git, namespace: claudejob-test}
spec:
  selector: {app: git}
  ports: [{name: https, port: 443}, {name: ssh, port: 22}, {name: proxy, port: 8888}, {name: tls-proxy, port: 8889}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: git, namespace: claudejob-test}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: git}
  template:
    metadata:
      labels: {app: git}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: git
          image: localhost/claudejob-git:@VERSION@
          startupProbe: {tcpSocket: {port: 443}, periodSeconds: 1, failureThreshold: 120}
          command:
            - sh
            - -ec
            - |
              host=git.claudejob-test.svc.cluster.local
              mkdir -p /keys /run/sshd /home/git/.ssh && cd /keys
              for key in identity host; do ssh-keygen -q -t ed25519 -N '' -f $key; done
              cp identity.pub /home/git/.ssh/authorized_keys
              echo "$host $(cat host.pub)" >known_hosts
              openssl rand -hex 16 >password
              echo "robot:$(cat password)" >users
              openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=git \
                -addext subjectAltName=DNS:$host,DNS:git.corp.example -keyout tls.key -out ca.crt
              /usr/sbin/sshd -h /keys/host -o MaxStartups=100
              printf '%s\n' "127.0.0.1 git.corp.example" "$FAKE_API_SERVICE_HOST gateway.corp.example" >>/etc/hosts
              printf '%s\n' "Port 8888" "BasicAuth team proxy-password" >tinyproxy.conf
              tinyproxy -d -c tinyproxy.conf &
              socat OPENSSL-LISTEN:8889,fork,verify=0,cert=ca.crt,key=tls.key TCP:127.0.0.1:8888 &
              cat >lighttpd.conf <<'END'
              server.modules = ("mod_openssl", "mod_auth", "mod_authn_file", "mod_setenv", "mod_alias", "mod_cgi")
              server.document-root = "/home/git"
              server.username = "git"
              server.port = 443
              ssl.engine = "enable"
              ssl.pemfile = "/keys/ca.crt"
              ssl.privkey = "/keys/tls.key"
              auth.backend = "plain"
              auth.backend.plain.userfile = "/keys/users"
              auth.require = ("" => ("method" => "basic", "realm" => "git", "require" => "valid-user"))
              alias.url = ("/git" => "/usr/lib/git-core/git-http-backend")
              cgi.assign = ("" => "")
              setenv.set-environment = ("GIT_PROJECT_ROOT" => "/home/git", "GIT_HTTP_EXPORT_ALL" => "1")
              END
              exec lighttpd -D -f lighttpd.conf
