# Needs two secrets: `arena-tls`, of type kubernetes.io/tls, and `arena-tokens`, with an entry `key`.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 2
  template:
    spec:
      ports:
        # WebTransport and WebSocket share one number.
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          terminationGracePeriodSeconds: 35
          containers:
            - name: arena-server
              # Push the image to a registry of your own, and name it here.
              image: arena-server
              args:
                - --listen=0.0.0.0:7777
                - --cert=/secrets/tls/tls.crt
                - --key=/secrets/tls/tls.key
                - --token-key=/secrets/tokens/key
                # An allocation gives the matchmaker this name, which goes in the token's `aud`.
                - --audience=$(POD_NAME)
                # On the pod's address, for Prometheus. No host port leads to it.
                - --metrics=0.0.0.0:9100
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              resources:
                requests: { cpu: 500m, memory: 128Mi }
                limits: { memory: 512Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
              volumeMounts:
                - { name: tls, mountPath: /secrets/tls, readOnly: true }
                - { name: tokens, mountPath: /secrets/tokens, readOnly: true }
          volumes:
            - { name: tls, secret: { secretName: arena-tls } }
            - { name: tokens, secret: { secretName: arena-tokens } }
