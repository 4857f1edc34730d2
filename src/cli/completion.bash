# shellcheck shell=bash disable=SC2154 # `isel-verify --generate bash` puts the tables before this text.

_isel_verify() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local word command='' words='' placeholder='' options=''
    # Bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -z $command && " $_isel_verify_commands " == *" $word "* ]] && command=$word
    done
    for word in ${_isel_verify_options[${command:-verify}]}; do
        [[ $word == --* ]] && options+=" ${word%%=*}"
        [[ ${word%%=*} == "$previous" ]] && placeholder=${word#*=}
    done

    local files=()
    case $placeholder in
    WHEN) words='auto always never' ;;
    WHAT) words='man bash' ;;
    T | TARGET) words=$_isel_verify_targets ;;
    DIR) files=(-d) ;;
    FILE | PATH | PROGRAM) files=(-f) ;;
    ?*) ;;
    *)
        if [[ $current == -* ]]; then
            words=$options
        elif [[ ${_isel_verify_arguments[${command:-verify}]} == \[TARGET* ]]; then
            words=$_isel_verify_targets
        else
            [[ $command ]] || words=$_isel_verify_commands
            files=(-f)
        fi
        ;;
    esac
    ((${#files[@]})) && compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" "${files[@]}" -- "$current")
}

complete -F _isel_verify isel-verify
