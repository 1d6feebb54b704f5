# Compiles on GitLab's `parallel` jobs into a team cache, then packs. Include it in .gitlab-ci.yml.
# It needs the CI/CD variables EFFECTC_DEB_URL (your build of the effectc package),
# EFFECTC_REMOTE_CACHE and EFFECTC_REMOTE_USER, and EFFECTC_REMOTE_PASSWORD as a protected one.
.effectc:
  image: debian:12
  stage: build
  before_script:
    - apt-get update
    - apt-get install --yes --no-install-recommends ca-certificates curl
    - curl --fail --location --output /tmp/effectc.deb "$EFFECTC_DEB_URL"
    - apt-get install --yes --no-install-recommends /tmp/effectc.deb

# Only protected branches may write. On others, pack-shaders compiles what they changed.
compile-shaders:
  extends: .effectc
  parallel: 4
  rules:
    - if: $CI_COMMIT_REF_PROTECTED == "true"
  script:
    - effectc build shaders -o game.shadermap --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"

pack-shaders:
  extends: .effectc
  needs:
    - job: compile-shaders
      optional: true
  variables:
    EFFECTC_REMOTE_READ_ONLY: "1"
  script:
    - effectc build shaders -o game.shadermap
  artifacts:
    paths: [game.shadermap]
