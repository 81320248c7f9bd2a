# kubectl apply -f examples/ci/job.yaml, with the image that the Dockerfile beside it makes.
apiVersion: batch/v1
kind: Job
metadata:
  name: vblank-test
spec:
  completionMode: Indexed
  completions: 4 # the n of --shard, below
  parallelism: 4
  backoffLimitPerIndex: 0 # a failed test would fail again, and the other shards go on
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: test
          image: registry.example.com/vblank-tests:latest
          command: [sh, -c]
          # The index counts from 0, and shards from 1.
          args:
            - >-
              vblank test examples/ci --shard "`expr $JOB_COMPLETION_INDEX + 1`/4"
              --junit /results/junit-$JOB_COMPLETION_INDEX.xml --bundles /results/failures
          resources:
            requests: {cpu: "2", memory: 512Mi}
            limits: {cpu: "2", memory: 512Mi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          emptyDir: {} # name a persistentVolumeClaim here to keep the reports and bundles
