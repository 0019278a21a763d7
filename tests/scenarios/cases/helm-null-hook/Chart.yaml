apiVersion: v2
name: scenario
version: 0.1.0
