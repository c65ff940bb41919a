import { useRef, type ComponentProps, type ReactNode } from 'react';
import { Button } from './controls.js';

export function FileButton({
  onFile,
  ...rest
}: ComponentProps<typeof Button> & { onFile(file: File): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...rest} onClick={() => input.current!.click()} />
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = '';
        }}
      />
    </>
  );
}
