import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0005_language'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='MailSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('host', models.CharField(blank=True, help_text='Leave it empty, and nothing is sent.', max_length=253, verbose_name='SMTP server')),
                ('port', models.PositiveIntegerField(default=587, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(65535)], verbose_name='port')),
                ('security', models.CharField(choices=[('starttls', 'STARTTLS (usually port 587)'), ('tls', 'TLS (usually port 465)'), ('none', 'None')], default='starttls', max_length=8, verbose_name='encryption')),
                ('username', models.CharField(blank=True, max_length=254, verbose_name='user name')),
                ('password', models.CharField(blank=True, max_length=500, verbose_name='password')),
                ('sender', models.EmailField(blank=True, max_length=254, verbose_name="sender's address")),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='AlertAddress',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.EmailField(max_length=254)),
                ('language', models.CharField(max_length=12)),
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='alert_address', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Mail',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('enrollment', 'Enrollment link'), ('hours', 'My hours link'), ('kiosk', 'Silent kiosk'), ('camera', 'Silent camera'), ('backup', 'Failed backup')], max_length=10)),
                ('language', models.CharField(max_length=12)),
                ('site_url', models.CharField(blank=True, max_length=300)),
                ('detail', models.CharField(blank=True, max_length=200)),
                ('made_by', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('sent', 'Sent'), ('failed', 'Not sent')], db_index=True, default='waiting', max_length=7)),
                ('tries', models.PositiveSmallIntegerField(default=0)),
                ('problem', models.CharField(blank=True, choices=[('refused', 'The server refused the message.'), ('busy', 'The server cannot take mail right now.'), ('login', 'The server refused the user name or password.'), ('unreachable', 'The server cannot be reached. Check its name, port and encryption.'), ('encryption', "Encryption failed, or the server's certificate is not trusted."), ('unsupported', 'The server does not offer this encryption, or a way to log in.'), ('forbidden', 'Link-local, multicast and cloud metadata addresses are refused.'), ('no_address', 'There is no usable address.'), ('switched_off', 'No SMTP server is set.')], max_length=12)),
                ('reply', models.CharField(blank=True, max_length=200)),
                ('account', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='mails', to='enrollment.person')),
            ],
        ),
    ]
