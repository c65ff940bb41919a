import { ChevronDown, type LucideIcon } from 'lucide-react';
import { useId, useRef, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from './controls.js';

export interface MenuItem {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly hint?: string;
  /** Stands above this item and those that follow. */
  readonly heading?: string;
  onChoose(): void;
}

interface MenuProps extends Omit<ComponentProps<typeof Button>, 'children'> {
  readonly label: string;
  readonly items: readonly MenuItem[];
}

export function Menu({ label, items, ...rest }: MenuProps): ReactNode {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const place = (menu: HTMLElement): void => {
    const { left, right, top, bottom } = button.current!.getBoundingClientRect();
    const [isLow, isRight] = [bottom > innerHeight * 0.6, left > innerWidth / 2];
    const sides = [
      isLow ? 0 : bottom + 4,
      isRight ? innerWidth - right : 0,
      isLow ? innerHeight - top + 4 : 0,
      isRight ? 0 : left,
    ];
    menu.style.inset = sides.map((side) => (side ? `${side}px` : 'auto')).join(' ');
  };
  const moveOn = ({ key, currentTarget }: KeyboardEvent): void => {
    const buttons = [...currentTarget.querySelectorAll('button')];
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (step)
      buttons.at((buttons.indexOf(document.activeElement as HTMLButtonElement) + step) % buttons.length)!.focus();
  };
  return (
    <>
      <Button ref={button} popoverTarget={id} aria-haspopup="menu" {...rest}>
        {label}
        <ChevronDown />
      </Button>
      <div
        id={id}
        className="menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onBeforeToggle={({ currentTarget }) => place(currentTarget)}
        onToggle={({ currentTarget, newState }) =>
          newState === 'open' && currentTarget.querySelector('button')?.focus()
        }
        onKeyDown={moveOn}
      >
        {items.map(({ label, icon: Icon, hint, heading, onChoose }, index) => (
          <div key={index} role="none">
            {heading && <div className="heading">{heading}</div>}
            <button type="button" className="item" role="menuitem" popoverTarget={id} onClick={onChoose}>
              {Icon && <Icon />}
              <span className="spacer">{label}</span>
              {hint && <span className="muted">{hint}</span>}
            </button>
          </div>
        ))}
      </div>
    </>
  );
}
