# shellcheck shell=bash
# Makes a git repository of the working files, as origin/ in the current folder. Source it.

# Archives, subprojects and pip take commits, and it is the files as they stand that are to be tested.
commit_a_copy() {
    mkdir origin
    tar -C "$ROOT" --exclude=./.git --exclude='./build*' --exclude=./subprojects -c . |
        tar -C origin --no-same-owner -x
    mkdir origin/subprojects
    cp -R "$ROOT"/subprojects/{*.wrap,packagefiles} origin/subprojects
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C origin init --quiet --initial-branch=main
    git -C origin add --all
    git -C origin -c user.name=test -c user.email=test commit --quiet --message=test
}
