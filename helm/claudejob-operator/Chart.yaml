apiVersion: v2
name: claudejob-operator
description: Runs unattended Claude Code jobs that wait out outages for as long as their deadline allows
type: application
version: 0.3.0
appVersion: 0.3.0
# Native sidecars.
kubeVersion: ">=1.29.0-0"
annotations:
  artifacthub.io/license: Apache-2.0
