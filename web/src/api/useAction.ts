import { useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useRef } from "react";

export interface Action<Input> {
  run: (input: Input) => void;
  isPending: boolean;
  error: Error | null;
  /** Forgets the error, once its cause has been seen to. */
  reset: () => void;
}

/** A request that is not sent again while it is under way. */
export function useAction<Data, Input = void>(
  options: UseMutationOptions<Data, Error, Input>,
): Action<Input> {
  // `isPending` changes only with the next render, which a second press can beat.
  const isUnderWay = useRef(false);
  const { mutate, isPending, error, reset } = useMutation(options);
  function run(input: Input) {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    mutate(input, { onSettled: () => (isUnderWay.current = false) });
  }
  return { run, isPending, error, reset: () => error && reset() };
}
