# shellcheck shell=sh
# Makes a claim's repository like a fresh clone, so that setup can make its branches again. No commit is lost.
set -eu
earlier=refs/claudejob/earlier/$CLAUDEJOB_RUN

git checkout -q --force --detach
git worktree prune
git for-each-ref --format='%(objectname) %(refname)' refs/heads refs/tags | while read -r object ref; do
  git update-ref "$earlier/${ref#refs/}" "$object"
  git update-ref -d "$ref"
done
for remote in $(git remote); do
  [ "$remote" = origin ] || git remote remove "$remote"
done
